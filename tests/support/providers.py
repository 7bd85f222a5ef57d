"""A campus identity provider on loopback, speaking CAS 3 and OpenID Connect."""

import hashlib
import json
import secrets
import threading
import time
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.sax.saxutils import escape

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "grades", secrets.token_hex(16)


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Provider(ThreadingHTTPServer):
    """Whoever opens its sign-in address is `username`, with `attributes`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Endpoints)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = new_key()
        self.username, self.attributes, self.token_changes, self.issued = "", {}, {}, {}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def issue(self, request):
        ticket = secrets.token_hex(8)
        self.issued[ticket] = request
        return ticket


class _Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self._route(address.path, address.query)

    def do_POST(self):
        self._route(self.path, self.rfile.read(int(self.headers["Content-Length"])).decode())

    def log_message(self, *_):
        pass

    def _route(self, path, query):
        getattr(self, path.rsplit("/", 1)[-1].lower())(dict(parse_qsl(query)))

    def _answer(self, body, status=200, **headers):
        self.send_response(status)
        is_json = isinstance(body, dict)
        kind = "application/json" if is_json else "text/xml; charset=utf-8"
        for name, value in (headers | {"Content-Type": kind}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((json.dumps(body) if is_json else body).encode())

    def login(self, request):
        ticket = self.server.issue(request)
        self._answer("", 302, Location=f"{request['service']}&ticket={ticket}")

    def servicevalidate(self, request):
        inner = '<cas:authenticationFailure code="INVALID_TICKET"/>'
        if self.server.issued.pop(request["ticket"], {}).get("service") == request["service"]:
            attributes = "".join(
                f"<cas:{name}>{escape(value)}</cas:{name}>"
                for name, values in self.server.attributes.items()
                for value in (values if isinstance(values, list) else [values])
            )
            inner = (
                f"<cas:authenticationSuccess><cas:user>{self.server.username}</cas:user>"
                f"<cas:attributes>{attributes}</cas:attributes></cas:authenticationSuccess>"
            )
        namespace = 'xmlns:cas="http://www.yale.edu/tp/cas"'
        self._answer(f"<cas:serviceResponse {namespace}>{inner}</cas:serviceResponse>")

    def authorize(self, request):
        back = urlencode({"code": self.server.issue(request), "state": request["state"]})
        self._answer("", 302, Location=f"{request['redirect_uri']}?{back}")

    def token(self, request):
        asked = self.server.issued.pop(request["code"], {})
        digest = hashlib.sha256(request["code_verifier"].encode()).digest()
        proof = urlsafe_b64encode(digest).decode().rstrip("=")
        if (request["client_secret"], proof) != (CLIENT_SECRET, asked.get("code_challenge")):
            self._answer({"error": "invalid_grant"}, 400)
            return
        claims = {"iss": self.server.url, "aud": CLIENT_ID, "sub": self.server.username}
        claims |= {"nonce": asked["nonce"], "exp": time.time() + 300} | self.server.token_changes
        signed = jwt.encode(claims, self.server.signing_key, "RS256", {"kid": "1"})
        self._answer({"id_token": signed, "access_token": "granted", "token_type": "Bearer"})

    def userinfo(self, request):
        self._answer({"sub": self.server.username, **self.server.attributes})

    def keys(self, request):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(self.server.key.public_key(), as_dict=True)
        self._answer({"keys": [key | {"kid": "1", "alg": "RS256"}]})
