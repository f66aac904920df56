"""Installing to a home screen, and taking shared text. There is no service worker, so no page is kept on the device."""
