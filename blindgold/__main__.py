from blindgold.cli import main

main()
