from blindgold.settings import *  # noqa: F403

DEMO = True
LOGIN_URL = LOGOUT_REDIRECT_URL = "demo"
# Browsers share cookies between ports, and a real installation may be running beside the demo.
SESSION_COOKIE_NAME = "demo_sessionid"
