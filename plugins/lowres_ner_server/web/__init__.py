"""What every page shares: the application, its guards and the socket. The scripts and styles are in static/."""

from lowres_ner_server.web.application import base_app, private_app
from lowres_ner_server.web.listening import listen, open_private

__all__ = ["base_app", "listen", "open_private", "private_app"]
