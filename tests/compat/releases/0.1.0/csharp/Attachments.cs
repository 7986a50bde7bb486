using System;
using System.Collections.Generic;

namespace Talus
{
    /// <summary>An object of the host's for each of some bodies.</summary>
    internal sealed class Attachments<T> where T : class
    {
        private readonly Dictionary<BodyId, T> byBody = new Dictionary<BodyId, T>();
        private KeyValuePair<BodyId, T>[] copy = Array.Empty<KeyValuePair<BodyId, T>>();

        /// <summary>Null takes it away.</summary>
        public void Set(BodyId body, T value)
        {
            if (value != null)
            {
                byBody[body] = value;
            }
            else
            {
                byBody.Remove(body);
            }
        }

        /// <summary>A copy, so that they can be set while it is walked.</summary>
        public ReadOnlySpan<KeyValuePair<BodyId, T>> All()
        {
            if (copy.Length < byBody.Count) copy = new KeyValuePair<BodyId, T>[2 * byBody.Count];
            Array.Clear(copy, 0, copy.Length);
            ((ICollection<KeyValuePair<BodyId, T>>)byBody).CopyTo(copy, 0);
            return copy.AsSpan(0, byBody.Count);
        }
    }
}
