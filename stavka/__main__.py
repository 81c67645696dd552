from stavka.cli import main

main()
