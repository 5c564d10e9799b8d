/** A correction's note and link. A link is only ever http or https. */
import type { Correction } from "../../runtime/types";
import { type Child, make } from "../dom";

export function isWebLink(link: string): boolean {
  return /^https?:\/\//i.test(link) && URL.canParse(link);
}

export function noteAndLink({ note, link }: Correction): Child[] {
  const anchor = (href: string): HTMLElement =>
    make("a", { href, target: "_blank", rel: "noopener noreferrer" }, new URL(href).host);
  return [
    ...(note ? [" · ", make("bdi", {}, note)] : []),
    ...(link && isWebLink(link) ? [" · ", anchor(link)] : []),
  ];
}
