from django.urls import include, path, re_path

from assistant.chat import artwork, embed, enquiry, vehicle_views, views

conversation = [
    path("", views.conversation, name="conversation"),
    path("say/", views.say, name="say"),
    path("updates/", views.updates, name="updates"),
    path("filters/", views.filters, name="filters"),
    path("delete/", views.delete, name="delete_conversation"),
    path("<int:sequence>/stop/", views.stop_turn, name="stop"),
    path("<int:sequence>/feedback/", views.feedback, name="feedback"),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("new/", views.new, name="new"),
    path("history/", views.history, name="history"),
    path("c/<uuid:public_id>/", include(conversation)),
    path("vehicles/<path:stock_id>/", vehicle_views.vehicle, name="vehicle"),
    path("compare/", vehicle_views.compare, name="compare"),
    path("shortlist/", vehicle_views.shortlist, name="shortlist"),
    path("shortlist/save/", vehicle_views.save, name="save"),
    path("shared/", vehicle_views.shared, name="shared"),
    path("drawings/<slug:body>/<slug:colour>.svg", artwork.drawing, name="drawing"),
    re_path(r"^brand/(?P<colour>[0-9a-fA-F]{6})\.css$", artwork.brand_styles, name="brand_styles"),
    path("brand/logo", artwork.logo, name="logo"),
    *enquiry.urlpatterns,
    *embed.urlpatterns,
]
