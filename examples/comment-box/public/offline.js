// A service worker that gives the page and its script from the cache when the network does not.
addEventListener("fetch", (event) => {
  const kept = async () =>
    (await caches.match(event.request, { cacheName: "page", ignoreVary: true })) ?? Response.error();
  if (["document", "script"].includes(event.request.destination)) event.respondWith(fetch(event.request).catch(kept));
});
