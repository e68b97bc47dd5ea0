import { BINARY, bundle, compileWithBun } from "./toolchain.ts";

bundle();
compileWithBun(BINARY);
console.log(`Built ${BINARY}`);
