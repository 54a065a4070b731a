export function isRecipe(path: string): boolean {
  return /\.toml$/i.test(path);
}
