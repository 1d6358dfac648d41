import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

export default defineConfig(({ mode }) => ({
  // The site works from any folder of any host.
  base: "./",
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800, reportCompressedSize: false },
  // The mode is the module's profile. A quick build is too large to compress.
  plugins: [mode === "web" && compression({ algorithms: ["br"], include: /\.(wasm|js|css)$/ })],
}));
