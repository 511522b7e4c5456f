from django.contrib import admin
from django.urls import include, path

from assistant.site.health import healthz

handler404 = "assistant.chat.pages.not_found"

urlpatterns = [
    path("", include("assistant.chat.urls")),
    path("", include("search.urls")),
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
]
