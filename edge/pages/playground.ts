import type { Hono } from "hono";
import page from "../../dist/playground/page.js";
import { addPage } from "./add-page.ts";

export function addPlayground(app: Hono): void {
  addPage(app, "/", page);
}
