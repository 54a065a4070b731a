import type { Hono } from "hono";
import page from "../../dist/review/page.js";
import { addPage } from "./add-page.ts";

export function addReviewPage(app: Hono): void {
  addPage(app, "/review", page);
}
