from rctai.cli import main

main()
