// The little of Deno that the sandbox uses.
declare const Deno: {
  args: string[];
  exit(code: number): never;
  readFileSync(path: string): Uint8Array;
  writeFileSync(path: string, data: Uint8Array): void;
  stdin: { readSync(into: Uint8Array): number | null };
  stdout: { writeSync(data: Uint8Array): number };
};
