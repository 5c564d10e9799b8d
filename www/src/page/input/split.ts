/** Splitting a paste into posts. */

export type Way = "whole" | "lines" | "paragraphs";

const TWEET_LENGTH = 280;
/** What a link counts for in a tweet, however long it is. */
const LINK_LENGTH = 23;
const LINKS = /(?:https?:\/\/|www\.)\S+/gi;

export function split(paste: string): Record<Way, string[]> {
  const posts = (parts: string[]): string[] => parts.map((part) => part.trim()).filter((part) => part !== "");
  const lines = paste.split(/\r\n?|\n/).map((line) => line.trimEnd());
  return { whole: posts([paste]), lines: posts(lines), paragraphs: posts(lines.join("\n").split("\n\n")) };
}

function tweetLength(text: string): number {
  return text.replace(LINKS, "x".repeat(LINK_LENGTH)).length;
}

/** The split that the user most likely means. */
export function likeliestWay({ whole, lines, paragraphs }: Record<Way, string[]>): Way {
  if (lines.length <= 1 || tweetLength(whole[0] ?? "") <= TWEET_LENGTH) return "whole";
  // A list with a stray blank line has paragraphs of many lines, each far longer than a tweet.
  const isList = (paragraph: string): boolean =>
    paragraph.includes("\n") && tweetLength(paragraph) > 2 * TWEET_LENGTH;
  const lists = paragraphs.filter(isList).length;
  return paragraphs.length > 1 && lists < paragraphs.length / 2 ? "paragraphs" : "lines";
}

export function isBareLink(post: string): boolean {
  return post.replace(LINKS, "").trim() === "";
}
