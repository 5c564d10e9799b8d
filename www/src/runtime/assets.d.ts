/** The files that ship beside the script. `xtask/scripts/assets.js` writes this module. */
declare module "claimsift:assets" {
  export const builds: Record<string, (() => { worker: URL; wasm: URL }) | undefined>;
  export const models: Record<string, () => { url: URL; bytes: number; checksum: string }>;
}
