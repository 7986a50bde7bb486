using System.Runtime.InteropServices;

namespace Talus
{
    /// <summary>A <c>bool</c> of four bytes, which keeps the struct that holds it blittable.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Bool
    {
        private readonly uint number;

        private Bool(bool value) => number = value ? 1u : 0u;

        public static implicit operator Bool(bool value) => new Bool(value);

        public static implicit operator bool(Bool value) => value.number != 0;

        public override string ToString() => (number != 0).ToString();
    }
}
