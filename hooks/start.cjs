// How the supervising shell starts rw. It is installed beside the wrappers, so that a broken package stays silent.
const [root, ...call] = process.argv.slice(2);

try {
  require(`${root}/dist/wrap/main.js`).beside(call);
} catch (error) {
  if (process.env.RW_DEBUG) console.error(`rw debug: the package cannot be loaded: ${error.name}`);
}
