// What engine.rs and deno_core give the prelude.

declare const PLATFORM: "mac" | "linux";

/** The engine has no `Intl` of its own, but only one that ignores its arguments. */
declare const LACKS_INTL: boolean;

declare function setTimeout(callback: (value?: unknown) => void, ms: number): number;

declare const Deno: {
  core: {
    ops: {
      op_receive(): Promise<string>;
      op_send(line: string): void;
      op_host(request: string): string;
      op_to_base64(bytes: Uint8Array): string;
      op_from_base64(text: string): Uint8Array;
    };
    compileFunction(body: string, url: string, options: undefined, parameters: string[]): [(...args: unknown[]) => Promise<unknown>];
    createTimer(fire: (value?: unknown) => void, ms: number | undefined, args: undefined, repeats: boolean, refed: boolean): object;
    structuredClone(value: unknown): unknown;
    cancelTimer(timer: object): void;
    setUnhandledPromiseRejectionHandler(handler: (promise: unknown, reason: unknown) => boolean): void;
    setReportExceptionCallback(handler: (error: unknown) => void): void;
  };
};
