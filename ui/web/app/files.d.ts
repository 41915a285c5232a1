// What the bundler makes of imports that are no scripts.
declare module "*.svg" {
  const address: string;
  export default address;
}
declare module "*.css";
/** Go's own script, which defines the class Go. */
declare module "go-loader";
