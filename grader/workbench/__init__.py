"""The engine as the browser's workbench calls it. It runs there, under Pyodide."""
