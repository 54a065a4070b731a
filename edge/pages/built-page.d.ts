/** `npm run build:playground` makes it from `playground/`. */
declare module "*/dist/playground/page.js" {
  const page: { html: string; contentSecurityPolicy: string };
  export default page;
}
