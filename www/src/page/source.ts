/** Posts to label, from a paste or a file. */

export interface SourcePost {
  /** The file's id, or the post's number from 1. */
  id: string;
  text: string;
  /** The label that the file gives it. */
  label: string | null;
  /** In the header's order. A row of a JSON file may lack the last ones. */
  cells: string[];
}

export interface Source {
  name: string;
  header: string[];
  idColumn: number | null;
  /** For a model that was trained with a context beside each text. */
  contextColumn: number | null;
  posts: SourcePost[];
  /** What the reader had to assume. */
  warnings: string[];
}

export const MAX_POSTS = 200_000;

export function sourceOfTexts(name: string, texts: readonly string[]): Source {
  const posts = texts.map((text, index) => ({ id: String(index + 1), text, label: null, cells: [text] }));
  return { name, header: ["text"], idColumn: null, contextColumn: null, posts, warnings: [] };
}
