import { expect, test } from "@playwright/test";

import { likeliestWay, split } from "../../../www/src/page/input/split.ts";

const PIECES = ["word", "çip", "🚨", " ", "\t", "\n", "\n\n", "\r\n", "\r", "https://example.org/a"];

function* pastes(count) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let made = 0; made < count; made++) {
    yield Array.from({ length: below(200) }, () => PIECES[below(PIECES.length)]).join("");
  }
}

const words = (text) => text.match(/\S+/g)?.join(" ") ?? "";

test("no way of splitting loses or reorders a word, or makes an empty post", () => {
  for (const paste of pastes(200)) {
    for (const posts of Object.values(split(paste))) {
      expect(words(posts.join(" "))).toBe(words(paste));
      expect(posts.filter((post) => post.trim() === "")).toEqual([]);
    }
  }
});

test("a long link does not make one tweet look like several", () => {
  const tweet = `Read this\nhttps://example.org/${"a".repeat(400)}\nbefore it goes`;
  expect(likeliestWay(split(tweet))).toBe("whole");
});
