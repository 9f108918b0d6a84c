from colinea.cli import run

run()
