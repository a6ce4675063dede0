// Threads need a page that is isolated from other sites, by headers that a static host won't send.
// This service worker adds them, for the engine's frame alone, so JupyterLite runs as it did.
addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => event.respondWith(isolated(event.request)));

async function isolated(request) {
  const response = await fetch(request);
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  headers.set("Document-Isolation-Policy", "isolate-and-require-corp");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { headers });
}
