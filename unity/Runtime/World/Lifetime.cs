using UnityEngine;

namespace Talus.Unity
{
    /// <summary>Tells a component that is disabled for a domain reload from one that the game disables.</summary>
    internal static class Lifetime
    {
        /// <summary>The new domain starts with this off.</summary>
        public static bool IsReloading { get; private set; }

        /// <summary>Unity refuses a delayed destruction outside play mode.</summary>
        public static void Destroy(Object target)
        {
            if (Application.isPlaying) Object.Destroy(target);
            else Object.DestroyImmediate(target);
        }

#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
        private static void Watch() => UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += () =>
            IsReloading = true;
#endif
    }
}
