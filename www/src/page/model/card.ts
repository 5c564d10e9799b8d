/** "About this model": a built-in model's card, or what a user's bundle says about itself. */
import { cards } from "claimsift:page";

import { type Child, byId, fill, make } from "../dom";
import type { Model } from "./model";
import type { ModelPicker } from "./picker";

function builtInCard(html: string): Child[] {
  return [...new DOMParser().parseFromString(html, "text/html").body.childNodes];
}

function selfDescription({ name, info }: Model): Child[] {
  const { about } = info;
  const fact = (title: string, text: string): Child =>
    text !== "" && make("p", {}, make("strong", {}, `${title}: `), make("bdi", {}, text));
  const labels = info.labels.map((label) =>
    make(
      "li",
      {},
      make("strong", { dir: "auto" }, label.display || label.name),
      " (",
      make("code", {}, label.name),
      label.name === info.benign ? ", needs no action) " : ") ",
      make("bdi", {}, label.description),
    ),
  );
  return [
    make("h3", { dir: "auto" }, about.name || name),
    about.description !== "" && make("p", { dir: "auto" }, about.description),
    fact("Terms", about.terms),
    fact("Built on", about.base_model),
    fact("Tested languages", info.tested_languages.join(", ") || "none"),
    make("h4", {}, "Labels"),
    make("ol", {}, ...labels),
  ];
}

export function setUpCard(picker: ModelPicker): void {
  const show = async (): Promise<void> => {
    const html = cards[picker.choice];
    const model = html ? undefined : await picker.ensure();
    const content = html ? builtInCard(html) : model && selfDescription(model);
    if (!content) return;
    fill(byId("card-body"), ...content);
    byId("card", "dialog").showModal();
    byId("card").scrollTop = 0;
  };
  byId("open-card").onclick = () => void show();
}
