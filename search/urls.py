from django.urls import re_path

from search.stock.photos import serve_photo

urlpatterns = [re_path(r"^photos/(?P<name>[0-9a-f]{32})\.jpg$", serve_photo, name="stock_photo")]
