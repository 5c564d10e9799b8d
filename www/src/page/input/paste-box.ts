/** The text box, with a preview of how its contents will be split. */
import { byId, field, fill, make } from "../dom";
import type { ModelPicker } from "../model/picker";
import { type Source, sourceOfTexts } from "../source";
import { BARE_LINK, count, number, shorten } from "../wording";
import { CLIMATE, TWEETS } from "./examples";
import { type Way, isBareLink, likeliestWay, split } from "./split";

const PREVIEWED = 3;

export function setUpPasteBox(picker: ModelPicker, label: (source: Source) => void): void {
  const form = byId("compose", "form");
  const box = byId("paste", "textarea");
  const radios = field(form, "split");
  let chosenWay: Way | undefined;
  let posts: string[] = [];

  const preview = (): void => {
    const ways = split(box.value);
    const way = chosenWay ?? likeliestWay(ways);
    posts = ways[way];
    radios.value = way;
    byId("split").hidden = ways.lines.length <= 1;
    byId("count-lines").textContent = number(ways.lines.length);
    byId("count-paragraphs").textContent = number(ways.paragraphs.length);
    const item = (post: string): HTMLElement =>
      make("li", {}, make("bdi", {}, shorten(post, 160).replace(/\s*\n\s*/g, " ⏎ ")));
    fill(byId("split-preview"), ...posts.slice(0, PREVIEWED).map(item));
    const rest = posts.length - PREVIEWED;
    byId("split-rest").textContent = rest > 0 ? `and ${number(rest)} more` : "";
    byId("link-hint").textContent = posts.length > 0 && posts.every(isBareLink) ? BARE_LINK : "";
    byId("submit").textContent = posts.length > 0 ? `Label ${count(posts.length, "post")}` : "Label";
  };

  box.oninput = () => {
    if (box.value.trim() === "") chosenWay = undefined;
    preview();
  };
  // The download overlaps with typing. It starts once, so that a failure is not retried at every key.
  box.addEventListener("input", () => void picker.ensure(), { once: true });
  // A way that was chosen for one paste says nothing about the paste that replaces it.
  box.onpaste = () => {
    if (box.selectionEnd - box.selectionStart === box.value.length) chosenWay = undefined;
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  byId("split-ways").onchange = () => {
    chosenWay = radios.value as Way;
    preview();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (posts.length > 0) return label(sourceOfTexts("Pasted posts", posts));
    byId("link-hint").textContent = "Paste a post first, or try the examples.";
    box.focus();
  };
  byId("examples").onclick = () =>
    label(sourceOfTexts("Invented examples", picker.choice === "climate" ? CLIMATE : TWEETS));
  // The visitor may have pasted before this script arrived.
  preview();
}
