/** Keyboard review. */
import { byId } from "../dom";
import type { ModelInfo } from "../../runtime/types";
import { displayName, likeliestSuspect } from "../model/model";
import type { List } from "./list";
import type { Marker } from "./marker";

/** On a layout without Latin letters, a key goes by its place on the keyboard. */
function keyName({ key, code }: KeyboardEvent): string {
  const isOtherScript = /^\p{L}$/u.test(key) && !/^[a-z]$/i.test(key);
  return (isOtherScript ? code.replace("Key", "") : key).toLowerCase();
}

/** Keys belong to the review unless the user is in a field, a dialog or the rest of the page. */
function isReviewing(target: Element): boolean {
  if (byId("results").hidden || document.querySelector("dialog[open]")) return false;
  if (target.matches("select, input[type=search]")) return false;
  return target === document.body || target.closest("#results, #toast") !== null;
}

export function showKeys(info: ModelInfo): void {
  const [suspect, another] = info.labels.filter(({ name }) => name !== info.benign);
  const yes = suspect && !another ? `“${displayName(info, suspect.name)}”` : "the likeliest kind";
  byId("key-yes").textContent = `Mark as ${yes}`;
  byId("key-no").textContent = `Mark as “${displayName(info, info.benign)}”`;
}

export function setUpKeys(list: List, marker: Marker): void {
  const labelFor = (key: string): string | undefined => {
    const { info } = marker;
    if (!info || !list.current) return undefined;
    if (key === "y") return likeliestSuspect(info, list.current.result);
    if (key === "n") return info.benign;
    return /^[1-9]$/.test(key) ? info.labels[Number(key) - 1]?.name : undefined;
  };

  const actionFor = (event: KeyboardEvent, isInList: boolean): (() => void) | undefined => {
    const key = keyName(event);
    if (event.altKey) return undefined;
    if (event.ctrlKey || event.metaKey)
      return key === "z" && !event.shiftKey ? () => marker.undo() : undefined;
    if (key === "j" || (isInList && key === "arrowdown")) return () => list.step(1);
    if (key === "k" || (isInList && key === "arrowup")) return () => list.step(-1);
    if (key === "/") return () => byId("search").focus();
    // A key that is held down must not mark a run of unread posts.
    if (event.repeat) return undefined;
    if (key === "u") return () => marker.undo();
    const [row, label] = [list.current, labelFor(key)];
    if (!row) return /^[yne1-9]$/.test(key) ? () => list.step(1) : undefined;
    if (key === "e") return () => void marker.edit(row);
    if (label === undefined) return undefined;
    return () => {
      marker.mark(row, label);
      list.advance();
    };
  };

  document.onkeydown = (event) => {
    const target = event.target as Element;
    const leavesSearch = target.id === "search" && event.key === "Enter";
    const reviewAction = isReviewing(target) && actionFor(event, target.closest("#rows") !== null);
    const action = leavesSearch ? () => list.step(1) : reviewAction;
    if (!action) return;
    event.preventDefault();
    action();
  };
}
