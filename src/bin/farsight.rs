fn main() -> std::process::ExitCode {
    farsight::cli::engine::main()
}
