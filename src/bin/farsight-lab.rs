fn main() -> std::process::ExitCode {
    farsight::cli::lab::main()
}
