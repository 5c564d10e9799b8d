/** Fetches highlights for the rows in view, one at a time, since each costs a model run for every word. */
import type { Classifier, Span } from "../../runtime/types";

/** Explaining a longer text would hold up the user's next correction. */
const MAX_CHARACTERS = 2000;

interface Wish {
  post: { text: string; context: string | undefined };
  /** Whether it is worth the engine's time now. */
  isDue: () => boolean;
  show: (spans: Span[]) => void;
}

export class Explainer {
  readonly #classifier: Classifier;
  readonly #known = new Map<string, Span[]>();
  readonly #wishes = new Map<Element, Wish>();
  readonly #inView = new Set<Element>();
  readonly #observer = new IntersectionObserver((entries) => this.#notice(entries), { rootMargin: "200px" });
  #isBusy = false;

  constructor(classifier: Classifier) {
    this.#classifier = classifier;
  }

  watch(element: Element, wish: Wish): void {
    const known = this.#known.get(JSON.stringify(wish.post));
    if (known) return wish.show(known);
    if (wish.post.text.length > MAX_CHARACTERS) return;
    this.#wishes.set(element, wish);
    this.#observer.observe(element);
  }

  forget(element: Element): void {
    this.#observer.unobserve(element);
    this.#wishes.delete(element);
    this.#inView.delete(element);
  }

  /** Call when a wish may have become due. */
  resume(): void {
    if (!this.#isBusy) void this.#work();
  }

  #notice(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && this.#wishes.has(target)) this.#inView.add(target);
      else this.#inView.delete(target);
    }
    this.resume();
  }

  /** The selected row goes first. */
  #next(): Element | undefined {
    const due = [...this.#inView].filter((element) => this.#wishes.get(element)?.isDue());
    return due.find((element) => element.ariaCurrent) ?? due[0];
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    for (let element = this.#next(); element; element = this.#next()) {
      const { post, show } = this.#wishes.get(element)!;
      this.forget(element);
      // A row is of use without highlights, and a broken engine is reported by the queue.
      const result = await this.#classifier.label(post, { explain: true }).catch(() => undefined);
      if (!result?.spans) continue;
      this.#known.set(JSON.stringify(post), result.spans);
      show(result.spans);
    }
    this.#isBusy = false;
  }
}
