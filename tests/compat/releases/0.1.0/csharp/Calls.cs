using System;
using System.Runtime.InteropServices;
using System.Text;
using Talus.Native;

namespace Talus
{
    /// <summary>What the generated methods share.</summary>
    internal static unsafe class Calls
    {
        public static void Check(Status status)
        {
            if (status != Status.Ok) Throw(status);
        }

        // Apart from Check, so that Check is small enough to inline.
        private static void Throw(Status status) =>
            throw new TalusException(status, Marshal.PtrToStringUTF8((IntPtr)Abi.talus_last_error()));

        public static bool Found(Status status)
        {
            if (status == Status.NotFound) return false;
            Check(status);
            return true;
        }

        public static bool Exists(Status status)
        {
            if (status is Status.StaleHandle or Status.ForeignHandle) return false;
            if (status != Status.BufferTooSmall) Check(status);
            return true;
        }

        /// <summary>Whether the call is worth making again, with the longer array.</summary>
        public static bool Grow<T>(Status status, ref T[] array, ulong needed)
        {
            if (status != Status.BufferTooSmall || needed <= (ulong)array.Length) return false;
            var doubled = (int)Math.Min(2L * array.Length, 1 << 30);
            array = new T[Math.Max(checked((int)needed), doubled)];
            return true;
        }

        public static T[] Trim<T>(T[] array, ulong count)
        {
            Array.Resize(ref array, (int)count);
            return array;
        }

        public static string Text(byte[] utf8, uint length) => Encoding.UTF8.GetString(utf8, 0, (int)length);

        /// <summary>With a final zero. Null stays null, for the library to take or refuse.</summary>
        public static byte[] Utf8(string text, string name)
        {
            if (text == null) return null;
            if (text.Contains('\0'))
                throw new ArgumentException("The library would take its zero character for its end.", name);
            var bytes = new byte[Encoding.UTF8.GetByteCount(text) + 1];
            Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0);
            return bytes;
        }

        public static void SameLength(int length, string name, int otherLength, string other)
        {
            if (length != otherLength)
                throw new ArgumentException($"{name} has {length} entries, but {other} has {otherLength}.", name);
        }

        public static uint PlacesEach(int length, string name, int otherLength, string other)
        {
            if (otherLength == 0) return 1;
            if (length == 0 || length % otherLength != 0)
                throw new ArgumentException($"{name} has {length} places, which {otherLength} {other} cannot share evenly.", name);
            return (uint)(length / otherLength);
        }
    }
}
