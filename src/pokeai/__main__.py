from pokeai.cli import main

main()
