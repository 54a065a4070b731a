/** `npm run build:pages` makes `dist/NAME/page.js` from each folder here that has an `index.html`. */
declare module "*/page.js" {
  const page: { html: string; contentSecurityPolicy: string };
  export default page;
}
