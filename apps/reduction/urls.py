from django.urls import URLPattern

app_name = "reduction"
urlpatterns: list[URLPattern] = []
