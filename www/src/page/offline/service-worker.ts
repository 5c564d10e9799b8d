/**
 * Serves one version of the site from a cache, whole or not at all.
 *
 * Models are left to the runtime, which verifies them before it stores them.
 */

/** Set when the site is built: each file's path and its integrity hash, and a hash of them all. */
declare const FILES: Record<string, string>;
declare const VERSION: string;

/** TypeScript cannot load the worker's types beside the page's, so these are the parts in use. */
interface WorkerEvent {
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(options: { type: "window"; includeUncontrolled: true }): Promise<{ url: string }[]>;
  };
  skipWaiting(): Promise<void>;
  oninstall: (event: WorkerEvent) => void;
  onactivate: (event: WorkerEvent) => void;
  onmessage: (event: WorkerEvent & { source: { postMessage(message: string): void } }) => void;
  onfetch: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void;
};

const { scope } = self.registration;
/** Copies of the site under other paths share the origin's caches. */
const FAMILY = `claimsift-page ${scope} `;
const CACHE = FAMILY + VERSION;

/** The hash makes this fail on a file of another version, or on a host's error page. */
async function fetchVerified(path: string): Promise<Response> {
  // Hosts redirect index.html to its folder, and a redirected response cannot answer a navigation.
  const url = path === "index.html" ? scope : scope + path;
  const response = await fetch(url, { integrity: FILES[path], cache: "no-cache" });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await Promise.all(
    Object.keys(FILES).map(async (path) => cache.put(scope + path, await fetchVerified(path))),
  );
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function serve(path: string, request: Request): Promise<Response> {
  const cached = await caches.match(scope + path, { cacheName: CACHE }).catch(() => undefined);
  // If the cache has been cleared, every file comes from the network, as on a first visit.
  return cached ?? fetch(request);
}

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(activate());

self.onfetch = (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  const path = url.slice(scope.length) || "index.html";
  if (event.request.method === "GET" && url.startsWith(scope) && Object.hasOwn(FILES, path)) {
    event.respondWith(serve(path, event.request));
  }
};

// Another open tab would go on running the old scripts against the new files.
self.onmessage = (event) => {
  const takeOver = async (): Promise<void> => {
    const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
    if (windows.filter(({ url }) => url.startsWith(scope)).length <= 1) await self.skipWaiting();
    else event.source.postMessage("other tabs are open");
  };
  event.waitUntil(takeOver());
};

export {};
