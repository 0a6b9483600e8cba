// Runs exchange.py on Pyodide, with the checkout and the folder of indexes mounted.
const { loadPyodide } = require("pyodide");

loadPyodide()
  .then((pyodide) => {
    pyodide.mountNodeFS("/checkout", process.cwd());
    pyodide.mountNodeFS("/indexes", process.argv[2]);
    pyodide.runPython(`
import os, runpy, sys
os.chdir("/checkout")
sys.dont_write_bytecode = True
sys.path.insert(0, "/checkout")
sys.argv = ["exchange.py", "/indexes"]
runpy.run_path(".ci/exchange.py")
`);
  })
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
