// Runs in signed-in.html, where a connector's sign-in ends. An isolated page has no opener, so this tells every tab of
// the origin, and the one that began the sign-in knows it by its state.
new BroadcastChannel("alcove-signed-in").postMessage(location.href);
history.replaceState(null, "", location.pathname);
window.close();
