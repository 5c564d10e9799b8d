/** The files that ship beside the script. `xtask/scripts/assets.js` writes this module. */
declare module "claimsift:assets" {
  type WorkerFiles = () => { worker: URL; wasm: URL };

  export const builds: Record<string, WorkerFiles | undefined>;
  export const correctionsReader: WorkerFiles;
  export const models: Record<string, () => { url: URL; bytes: number; checksum: string }>;
}
