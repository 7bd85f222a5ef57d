from django.contrib.auth.views import LogoutView
from django.urls import path

from apps.accounts.views import campus, entry, own, people

app_name = "accounts"
urlpatterns = [
    path("sign-in/", entry.SignIn.as_view(), name="sign-in"),
    path("sign-in/cas/", campus.cas, name="cas"),
    path("sign-in/oidc/", campus.oidc, name="oidc"),
    path("sign-in/oidc/callback/", campus.oidc_callback, name="oidc-callback"),
    path("sign-out/", LogoutView.as_view(next_page="accounts:sign-in"), name="sign-out"),
    path("activate/", entry.activate, name="activate"),
    path("setup/", entry.first_start, name="setup"),
    path("account/", own.account, name="account"),
    path("account/password/", own.change_password, name="password"),
    path("account/tokens/<int:pk>/revoke/", own.revoke_token, name="revoke-token"),
    path("people/", people.people, name="people"),
    path("people/add/", people.add_person, name="add-person"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/reset/", people.reset_password, name="reset-password"),
    path("people/<int:pk>/roles/", people.grant_role, name="grant-role"),
    path("roles/<int:pk>/revoke/", people.revoke_role, name="revoke-role"),
    path("departments/", people.departments, name="departments"),
    path("departments/<int:pk>/", people.departments, name="department"),
]
