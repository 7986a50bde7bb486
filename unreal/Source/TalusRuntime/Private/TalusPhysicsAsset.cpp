#include "TalusPhysicsAsset.h"

#include "Components/SkeletalMeshComponent.h"
#include "Engine/SkinnedAsset.h"
#include "Misc/EngineVersionComparison.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "PhysicsEngine/ConstraintInstance.h"
#include "PhysicsEngine/PhysicsAsset.h"
#include "PhysicsEngine/PhysicsConstraintTemplate.h"
#include "TalusBones.h"
#include "TalusJointFrame.h"
#include "TalusShapes.h"
#if !UE_VERSION_OLDER_THAN(5, 5, 0)
#include "PhysicsEngine/SkeletalBodySetup.h"
#endif

namespace
{
/** The bodies and joints of a physics asset, standing in the rest pose in a world of their own. */
class FTalusWorkshop
{
public:
	FTalusWorkshop(const UPhysicsAsset& InAsset, const USkeletalMeshComponent& InMesh)
		: Asset(InAsset), Mesh(InMesh), Skeleton(InMesh.GetSkinnedAsset()->GetRefSkeleton()),
		  World(*talus::World::create(Talus::world_def())),
		  Rest(Talus::ToComponentSpace(Skeleton, Skeleton.GetRefBonePose()))
	{
		for (FTransform& Bone : Rest)
		{
			Bone = Bone * FTransform(FQuat::Identity, FVector::ZeroVector, Mesh.GetComponentScale());
		}
		Bodies.SetNumZeroed(Rest.Num());
	}

	void AddBody(USkeletalBodySetup& Setup, FTalusShapes& Shapes)
	{
		// One physics asset may serve meshes that lack some of its bones.
		const int32 Bone = Skeleton.FindBoneIndex(Setup.BoneName);
		if (Bone == INDEX_NONE)
		{
			return;
		}
		talus::BodyDef Def;
		Def.mass_mode = TALUS_MASS_MODE_OVERRIDE;
		Def.mass = FMath::Max(Setup.CalculateMass(&Mesh), 0.001f);
		Def.linear_damping = Setup.DefaultInstance.LinearDamping;
		Def.angular_damping = Setup.DefaultInstance.AngularDamping;
		Def.material = Shapes.MaterialOf(Setup.PhysMaterial);
		if (auto Made = talus::Body::create(World, Def, Talus::ToPose(Rest[Bone])); Talus::Succeeded(Made, &Setup))
		{
			FTalusShapes::Attach(
				*Made, Shapes.ShapesOf(Setup, Rest[Bone].GetScale3D()), FTransform::Identity, {}, &Setup);
			Bodies[Bone] = Made->detach();
		}
	}

	/** In a physics asset the first bone is the child. */
	void AddJoint(const FConstraintInstance& Constraint) const
	{
		talus::JointDef Def;
		Def.kind = TALUS_JOINT_SIX_DOF;
		Def.body = BodyOf(Constraint.ConstraintBone2);
		Def.other_body = BodyOf(Constraint.ConstraintBone1);
		if (Def.body.bits == 0 || Def.other_body.bits == 0)
		{
			return;
		}
		Def.frame = FrameOf(Constraint.ConstraintBone2, Constraint.GetRefFrame(EConstraintFrame::Frame2));
		Def.other_frame = FrameOf(Constraint.ConstraintBone1, Constraint.GetRefFrame(EConstraintFrame::Frame1));
		auto Made = talus::Joint::create(World, Def);
		if (!Talus::Succeeded(Made, &Asset))
		{
			return;
		}
		const talus::Joint Joint = Made->detach();
		// Free, limited and locked have the same numbers in both.
		const auto Limit = [&](TalusJointAxis Axis, TalusFreedom Freedom, float Reach) {
			talus::JointAxisDef AxisDef;
			AxisDef.freedom = Freedom;
			AxisDef.lower = Axis == TALUS_JOINT_AXIS_SWING ? 0.0f : -Reach;
			AxisDef.upper = Reach;
			Talus::Succeeded(Joint.set_axis(Axis, AxisDef), &Asset);
		};
		const float Travel = Talus::to_length(Constraint.GetLinearLimit() * Mesh.GetComponentScale().GetAbsMin());
		Limit(TALUS_JOINT_AXIS_MOVE_X, Constraint.GetLinearXMotion(), Travel);
		Limit(TALUS_JOINT_AXIS_MOVE_Y, Constraint.GetLinearYMotion(), Travel);
		Limit(TALUS_JOINT_AXIS_MOVE_Z, Constraint.GetLinearZMotion(), Travel);
		Limit(TALUS_JOINT_AXIS_TURN_X, Constraint.GetAngularTwistMotion(),
			FMath::DegreesToRadians(Constraint.GetAngularTwistLimit()));

		const float Swing1 = FMath::DegreesToRadians(Constraint.GetAngularSwing1Limit());
		const float Swing2 = FMath::DegreesToRadians(Constraint.GetAngularSwing2Limit());
		Limit(TALUS_JOINT_AXIS_TURN_Z, Constraint.GetAngularSwing1Motion(), Swing1);
		Limit(TALUS_JOINT_AXIS_TURN_Y, Constraint.GetAngularSwing2Motion(), Swing2);
		if (Constraint.GetAngularSwing1Motion() == ACM_Limited && Constraint.GetAngularSwing2Motion() == ACM_Limited)
		{
			Limit(TALUS_JOINT_AXIS_SWING, TALUS_FREEDOM_LIMITED, FMath::Max(Swing1, Swing2));
		}
	}

	void IgnorePair(const FRigidBodyIndexPair& Pair) const
	{
		const auto BodyAt = [this](int32 Index) {
			const bool bExists = Asset.SkeletalBodySetups.IsValidIndex(Index) && Asset.SkeletalBodySetups[Index];
			return bExists ? BodyOf(Asset.SkeletalBodySetups[Index]->BoneName) : talus::Body();
		};
		const talus::Body First = BodyAt(Pair.Indices[0]);
		const talus::Body Second = BodyAt(Pair.Indices[1]);
		if (First && Second && First != Second)
		{
			Talus::Succeeded(First.set_ignored(Second, true), &Asset);
		}
	}

	talus::Shared<talus::Skeleton> Finish() const
	{
		TArray<talus::SkeletonBone> Bones;
		for (int32 Index = 0; Index < Rest.Num(); ++Index)
		{
			talus::SkeletonBone& Bone = Bones.AddDefaulted_GetRef();
			Bone.parent = static_cast<uint32>(Skeleton.GetParentIndex(Index));
			Bone.rest_pose = Talus::ToPose(Rest[Index]);
		}
		auto Made = talus::Skeleton::create(World, Bones, Bodies);
		Talus::Succeeded(Made, &Asset);
		return MoveTemp(*Made);
	}

private:
	talus::Body BodyOf(FName BoneName) const
	{
		const int32 Bone = Skeleton.FindBoneIndex(BoneName);
		return Bone == INDEX_NONE ? talus::Body() : talus::Body(World, Bodies[Bone]);
	}

	talus::Pose FrameOf(FName BoneName, const FTransform& Frame) const
	{
		const FVector Scale = Rest[Skeleton.FindBoneIndex(BoneName)].GetScale3D();
		return Talus::ToJointFrame(FTransform(Frame.GetRotation(), Frame.GetLocation() * Scale));
	}

	const UPhysicsAsset& Asset;
	const USkeletalMeshComponent& Mesh;
	const FReferenceSkeleton& Skeleton;
	talus::Owned<talus::World> World;
	TArray<FTransform> Rest;
	TArray<TalusBodyId> Bodies;
};
}

talus::Shared<talus::Skeleton> Talus::MakeSkeleton(
	const UPhysicsAsset& Asset, const USkeletalMeshComponent& Mesh, FTalusShapes& Shapes)
{
	FTalusWorkshop Workshop(Asset, Mesh);
	for (USkeletalBodySetup* Setup : Asset.SkeletalBodySetups)
	{
		if (Setup)
		{
			Workshop.AddBody(*Setup, Shapes);
		}
	}
	for (const UPhysicsConstraintTemplate* Template : Asset.ConstraintSetup)
	{
		if (Template)
		{
			Workshop.AddJoint(Template->DefaultInstance);
		}
	}
	for (const auto& Pair : Asset.CollisionDisableTable)
	{
		Workshop.IgnorePair(Pair.Key);
	}
	return Workshop.Finish();
}
