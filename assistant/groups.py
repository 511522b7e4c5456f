"""The ready-made groups of staff."""

from django.contrib.auth.models import Group, Permission
from django.db.models import Q

GROUPS = {
    "Stock staff": Q(content_type__app_label="search"),
    "Reviewers": Q(codename="review_conversations"),
    "Sales": Q(codename__in=["view_enquiry", "change_enquiry"]),
}


def add_groups() -> None:
    """Make any that are missing. One that exists is left as its admin has set it."""
    for name, wanted in GROUPS.items():
        group, created = Group.objects.get_or_create(name=name)
        if created:
            group.permissions.set(Permission.objects.filter(wanted))
