/** A script or a form's reset changes a field without an input event, so its text is also polled. */
const POLL_MS = 200;

interface Watcher {
  onFocus(): void;
  onChange(): void;
}

/** Follows the field with an id, even if it is added or replaced later. */
export class Field {
  readonly #root: Document | ShadowRoot;
  readonly #id: string;
  readonly #stopped = new AbortController();
  readonly #poll: ReturnType<typeof setInterval>;
  #seen: string;

  constructor(root: Document | ShadowRoot, id: string, watcher: Watcher) {
    this.#root = root;
    this.#id = id;
    this.#seen = this.text;
    const compare = () => {
      const before = this.#seen;
      this.#seen = this.text;
      if (this.#seen !== before) watcher.onChange();
    };
    const listen = (type: string, listener: () => void) =>
      root.addEventListener(type, (event) => this.#element?.contains(event.target as Node) && listener(), {
        capture: true,
        passive: true,
        signal: this.#stopped.signal,
      });
    listen("focusin", () => watcher.onFocus());
    listen("input", compare);
    this.#poll = setInterval(compare, POLL_MS);
  }

  get #element(): HTMLElement | null {
    return this.#root.getElementById(this.#id);
  }

  get text(): string {
    const element = this.#element;
    return element && "value" in element ? String(element.value) : (element?.innerText ?? "");
  }

  stop(): void {
    this.#stopped.abort();
    clearInterval(this.#poll);
  }
}
