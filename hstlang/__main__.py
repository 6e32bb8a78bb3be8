from hstlang.cli import main

main()
