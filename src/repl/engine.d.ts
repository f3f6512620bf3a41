// What engine.rs and deno_core give the prelude.

declare const PLATFORM: "mac" | "linux";

declare const Deno: {
  core: {
    ops: {
      op_receive(): Promise<string>;
      op_send(line: string): void;
      op_rewrite_cell(code: string): string;
      op_to_base64(bytes: Uint8Array): string;
      op_from_base64(text: string): Uint8Array;
    };
    compileFunction(body: string, url: string, options: undefined, parameters: string[]): [(...args: unknown[]) => Promise<unknown>];
    createTimer(fire: (value?: unknown) => void, ms: number | undefined, args: undefined, repeats: boolean, refed: boolean): object;
    cancelTimer(timer: object): void;
    setUnhandledPromiseRejectionHandler(handler: (promise: unknown, reason: unknown) => boolean): void;
    setReportExceptionCallback(handler: (error: unknown) => void): void;
  };
};
