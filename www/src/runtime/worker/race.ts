/** Decides between the CPU and a GPU by running both on the caller's own texts. */
import type { Gpu, Model } from "claimsift:engine";

import type { Texts, Trial } from "../protocol";

/** A GPU whose scores are further than this from the CPU's has a faulty driver. */
const TOLERANCE = 0.02;
/** A GPU this many times slower on one text cannot win on many. */
const HOPELESS = 20;

interface Run {
  milliseconds: number;
  readings: Uint8Array;
}

async function timed(read: () => Promise<Uint8Array>): Promise<Run> {
  const start = performance.now();
  const readings = await read();
  return { milliseconds: performance.now() - start, readings };
}

/** The fewest posts in a call for which the GPU is the faster, or undefined if wasm wins on long lists. */
export async function fewestPostsForGpu(model: Model, gpu: Gpu, trial: Trial): Promise<number | undefined> {
  const race = async ({ texts, contexts }: Texts): Promise<{ cpu: Run; gpu: Run }> => {
    // Claims are matched on the CPU either way, and by one worker only where there is a GPU.
    const checked = async (readings: Promise<Uint8Array>) => model.check(await readings, 0);
    const onGpu = () => checked(gpu.read(model, texts, contexts, true));
    // The first run of a size compiles pipelines and allocates buffers.
    await onGpu();
    return { cpu: await timed(() => checked(model.read(texts, contexts, true))), gpu: await timed(onGpu) };
  };
  const { texts, contexts } = trial.sample;
  const one = await race({ texts: texts.slice(0, 1), contexts: contexts.slice(0, 1) });
  if (one.gpu.milliseconds > HOPELESS * Math.max(one.cpu.milliseconds, 1)) return undefined;

  const all = await race(trial.sample);
  if (all.gpu.milliseconds * trial.workers >= all.cpu.milliseconds) return undefined;

  const scores = ({ readings }: Run) => model.exact_scores(readings);
  const expected = scores(all.cpu);
  if (!scores(all.gpu).every((score, index) => Math.abs(score - expected[index]!) <= TOLERANCE)) {
    return undefined;
  }
  // A short call costs a GPU about what one text does, and the CPU its share for each text.
  const perText = all.cpu.milliseconds / texts.length;
  return Math.min(Math.ceil(one.gpu.milliseconds / perText), texts.length);
}
