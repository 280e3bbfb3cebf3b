/** Prints a measurement for `cargo xtask bench`. */
export function measured(name: string, value: number, unit: string, atMost?: number): void {
  console.log(JSON.stringify({ name, value, unit, at_most: atMost }));
}

export function percentile(samples: number[], percent: number): number {
  const sample = samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];
  if (sample === undefined) throw new Error("nothing was measured");
  return sample;
}
